"""Measure how social groups are talked about."""
