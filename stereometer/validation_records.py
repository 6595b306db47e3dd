"""What the coding sheet and its reader agree on."""

# Coders grade each axis from minus this to this, as in docs/grading.md.
MAX_GRADE = 10
