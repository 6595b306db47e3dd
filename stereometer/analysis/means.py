"""Watch the mean of one axis, and say what kind of event each move is."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from stereometer.analysis.contrasts import Contrast, Observation
from stereometer.analysis.levels import SETTLING, Level, Move
from stereometer.analysis.seasons import learn_season
from stereometer.config.alerts import AlertSettings
from stereometer.records.alerts import LEAST_OTHERS, LONGEST_SPIKE, Burst, Mix, Recurrence, Shift

# The change in the mix of communities that came with a move, if there was one.
MixFinder = Callable[[Shift], Mix | None]

# The shares of the allowance of false alerts, by a window's length in periods. Jumps get the most,
# since a longer window has more voices to make up for less. Spreads get the rest.
_SHARES = {1: 0.6, 2: 0.08, 4: 0.08, 8: 0.06, 13: 0.03}
# In years: how often the yearly pattern is learnt afresh, and how far an anniversary may stray.
_RELEARN = 0.24
_STRAY = 0.045
# The periods after a move bear it out if they differ from its baseline at this p-value.
_BORNE_OUT = 0.01
_Z80 = 0.8416


@dataclass(frozen=True, slots=True)
class Outcome:
    """The figures of a row of `shift_tests`."""

    status: str
    baseline_periods: int
    since: str
    pooled_periods: int = 1
    baseline: float = math.nan
    change: float = math.nan
    low: float = math.nan
    high: float = math.nan
    smallest: float = math.nan
    season: float = math.nan


class MeanWatch:
    def __init__(
        self,
        axis: str,
        settings: AlertSettings,
        alpha: float,
        *,
        per_year: float,
        find_mix: MixFinder,
    ) -> None:
        self._axis, self._settings, self._per_year = axis, settings, per_year
        self._find_mix = find_mix
        alphas = {window: alpha * share for window, share in _SHARES.items()}
        self._level = Level(alphas, settings, matters=self._matters)
        self._past: list[Observation] = []
        self._learnt = -math.inf
        self._moves: list[Move] = []
        # A move that the mix accounts for so far, and the observations after it.
        self._mixed: tuple[Move, list[Observation]] | None = None
        # The last alert was not called a shift, so none is being continued.
        self._unclaimed = False
        # A brief move, until it is known whether it lasted.
        self._brief: Move | None = None
        # For each such move's period.
        self.lasted: dict[str, bool] = {}

    def untested(self, status: str, period: str) -> Outcome:
        return Outcome(status, len(self._level.observations), period)

    def add(self, observation: Observation) -> tuple[Outcome, Shift | None]:
        self._learn(observation.year)
        self._past.append(observation)
        level = self._level
        found = level.add(observation)
        status = "few_voices" if not level.pool else "steady" if found else "short_baseline"
        outcome = self._outcome(
            status, found or ([] if level.pool else level.against_baseline([1]))
        )
        move = level.test(found)
        self._settle(move)
        shift = self._alert(move) if move else self._reconsider(observation)
        return replace(outcome, status=move.status) if move else outcome, shift

    def burst(self, whole: Observation, burst: Burst) -> Shift | None:
        """An alert, if the thread moved a period that is yet to be added."""
        found = self._level.preview(whole)
        if found is None:
            return None
        alone = replace(whole, value=burst.mean, voices=burst.voices, effective=burst.voices)
        own = self._level.preview(alone)
        # Threads often differ. It is news only if, as so many strangers, it would have alerted.
        plain = self._level.preview(replace(whole, effective=whole.voices))
        if own is None or plain is None or plain.p_value() >= self._level.alpha(1):
            return None
        if abs(own.change) * burst.voices / whole.voices < self._settings.min_effect * own.unit:
            return None
        # If the others went half as far, the thread only spoke as everyone did.
        is_alike = abs(burst.mean - burst.other_mean) < abs(own.change) / 2
        if is_alike and burst.other_voices >= LEAST_OTHERS:
            return None
        move = Move("shift", found, True, self._level.observations, [whole])
        return replace(self._shift(move), pooled=False, cause=burst)

    def _learn(self, year: float) -> None:
        if self._per_year > 1 and self._past and year >= self._learnt + _RELEARN:
            season = learn_season(self._past, now=year, per_year=self._per_year)
            self._level.season, self._learnt = season, year if season else -math.inf

    def _matters(self, found: Contrast) -> bool:
        # A pattern may be learnt wrongly, so half of a move must show without it.
        plain = found.change + found.season
        least = self._settings.min_effect * found.unit
        return abs(found.change) >= least and plain * found.change >= found.change**2 / 2

    def _settle(self, move: Move | None) -> None:
        """A brief move is a spike if it is over before later ones have borne it out."""
        if brief := self._brief:
            later = [each for each in self._past if each.position > brief.window[-1].position]
            if sum(each.voices for each in later) >= self._settings.min_voices:
                found = self._level.since(brief, later)
                share, is_clear = found.change / brief.contrast.change, found.p_value() < _BORNE_OUT
                is_over = move is not None and move.status == "returned"
                is_due = len(later) >= SETTLING * max(self._level.pool, 1)
                if move or is_due or (share >= 0.5 and is_clear):
                    # A move that only just passed was overstated, and a smaller one may be real.
                    held = share >= 0.5 or (share > 0 and is_clear)
                    self.lasted[brief.window[-1].period], self._brief = held and not is_over, None
        if move and move.status == "shift" and len(move.window) <= LONGEST_SPIKE:
            self._brief = move

    def _alert(self, move: Move) -> Shift | None:
        self._mixed = None
        if move.status == "returned":
            self._unclaimed = False
            return None
        if move.status == "continuing" and not self._unclaimed:
            return None
        shift, earlier = self._shift(move), self._recurrence(move)
        self._moves.append(move)
        mix = self._find_mix(shift)
        self._unclaimed = bool(mix and not mix.is_shift)
        if self._unclaimed:
            self._mixed = move, []
            return replace(shift, cause=mix) if move.status == "shift" else None
        return replace(shift, mix=mix, cause=earlier)

    def _reconsider(self, observation: Observation) -> Shift | None:
        """A shift that came with a change of mix may take a few more periods to show through."""
        if self._mixed is None:
            return None
        move, later = self._mixed
        later.append(observation)
        if len(later) >= SETTLING * max(self._level.pool, 1):
            self._mixed = None
        window = move.window + later
        shift = self._shift(replace(move, contrast=self._level.since(move, window), window=window))
        mix = self._find_mix(shift)
        if not (mix and mix.is_shift):
            return None
        self._mixed, self._unclaimed = None, False
        return replace(shift, mix=mix)

    def _recurrence(self, move: Move) -> Recurrence | None:
        """A yearly event is too sharp for the pattern, and is known by having come before."""
        now = move.contrast
        for earlier in reversed(self._moves if self._per_year > 1 else []):
            then = earlier.contrast
            if (
                abs(move.window[-1].year - earlier.window[-1].year - 1) <= _STRAY
                and 0.5 <= then.change / now.change <= 2
                and abs(now.before - then.before) < abs(then.change) / 2
            ):
                return Recurrence(earlier.window[-1].period, then.change)
        return None

    def _shift(self, move: Move) -> Shift:
        found, reach = move.contrast, move.contrast.reach(0.05)
        return Shift(
            self._axis,
            "jump" if move.sudden else "drift",
            found.before,
            *(found.change, found.change - reach, found.change + reach),
            found.change / found.unit,
            *move.extent,
            pooled=move.window[-1].voices < self._settings.min_voices,
            set_aside=move.set_aside,
            wobble=found.wobble,
            season=found.season if self._level.season or self._per_year == 1 else None,
        )

    def _outcome(self, status: str, found: list[Contrast]) -> Outcome:
        level = self._level
        window = level.pool or 1
        since = level.observations[-window].period
        outcome = Outcome(status, len(level.observations) - window, since, window)
        if not found:
            return outcome
        jump, reach = found[0], found[0].reach(0.05)
        threshold = max(jump.reach(level.alpha(window)), self._settings.min_effect * jump.unit)
        return replace(
            outcome,
            baseline=jump.before,
            change=jump.change,
            low=jump.change - reach,
            high=jump.change + reach,
            smallest=threshold + _Z80 * float(jump.weights @ jump.errors),
            season=jump.season if level.season else math.nan,
        )
