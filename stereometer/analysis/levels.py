"""Follow one series from period to period, and tell a new shift from more of the last one."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from stereometer.analysis.contrasts import LOG_PRIOR, Contrast, Observation, Season, contrasts
from stereometer.config.alerts import AlertSettings

Status = Literal["shift", "continuing", "returned"]

# These count periods that have data. A thin series keeps more, until it has enough voices.
_MAX_BASELINE = 52
# So soon after a shift, more of it or a return from it is the same event.
SETTLING = 4
# A drift that rests this long has ended.
_DRIFT_REST = 26
# A move is a drift if the periods just before it had already gone this share of the way.
_LEAD_UP = 0.25
# A series is back once it is nearer the old level than the new. If the new one rests on several
# periods, it must also fall this many errors short of that.
_BACK = 3


@dataclass(frozen=True, slots=True)
class Move:
    """A change of level. Only a `shift` is news."""

    status: Status
    contrast: Contrast
    sudden: bool
    baseline: list[Observation]
    window: list[Observation]

    @property
    def set_aside(self) -> tuple[str, ...]:
        return tuple(each.period for each in self.baseline + self.window if each.set_aside)

    @property
    def extent(self) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
        """The voices of its window, and the periods of its baseline and its window."""
        return (
            sum(each.voices for each in self.window),
            tuple(each.period for each in self.baseline),
            tuple(each.period for each in self.window),
        )


class Level:
    """The observations since a series last moved. `alphas` has each window's significance level."""

    def __init__(
        self,
        alphas: Mapping[int, float],
        settings: AlertSettings,
        *,
        matters: Callable[[Contrast], bool],
    ) -> None:
        self.observations: list[Observation] = []
        self.season: Season | None = None
        # How many of the latest observations it takes to have enough voices. 0 if none will do.
        self.pool = 0
        self._alphas = alphas
        self._settings = settings
        self._matters = matters
        self._shift: Move | None = None
        # The observations after that shift.
        self._later: list[Observation] = []

    def add(self, observation: Observation) -> list[Contrast]:
        """Returns its contrasts, for each window that has enough voices and enough baseline."""
        settings = self._settings
        least = 2 * (settings.min_baseline + 1) * settings.min_voices
        kept = max(_MAX_BASELINE, _reach_back(self.observations, least) or len(self.observations))
        self.observations = [*self.observations[-kept:], observation]
        if self._shift:
            self._later.append(observation)
        first = observation.position - settings.max_pooled_periods
        near = [each for each in self.observations if each.position > first]
        self.pool = _reach_back(near, settings.min_voices)
        if self._shift and not self._is_baseline(self.observations[: -self.pool]):
            # The periods since the last move are too thin to be set against it.
            self.pool = 0
        windows = [self.pool, *(each for each in self._alphas if each > self.pool)]
        return self.against_baseline(windows) if self.pool else []

    def against_baseline(self, windows: list[int]) -> list[Contrast]:
        windows = [each for each in windows if self._is_baseline(self.observations[:-each])]
        return self._contrasts(self.observations, windows) if windows else []

    def preview(self, observation: Observation) -> Contrast | None:
        """The contrast of an observation that is not taken in."""
        if not self._is_baseline(self.observations):
            return None
        return self._contrasts([*self.observations, observation], [1])[0]

    def alpha(self, window: int) -> float:
        """The pool takes over the allowance of the windows that are too short to be tested."""
        if window > self.pool > 0:
            return self._alphas[window]
        return sum(alpha for each, alpha in self._alphas.items() if each <= window)

    def test(self, found: list[Contrast]) -> Move | None:
        """If one of the latest observation's contrasts shows a move, take up the new level."""
        passed = [each for each in found if self._is_significant(each)]
        move = self._move(_clearest(passed)) if passed else None
        if not (move and move.status == "shift"):
            move = self._return() or move
        if move is None:
            return None
        # A window may begin before the move did, and would drag the new level back.
        self.observations = move.window[-(self.pool or 1) :]
        if move.status == "shift":
            self._shift, self._later = move, []
        elif move.status == "returned" and self._shift:
            self.observations = self._shift.baseline + self.observations
            self._shift = None
        return move

    def since(self, move: Move, later: Sequence[Observation]) -> Contrast:
        """Some later observations against the baseline of an earlier move."""
        return contrasts([*move.baseline, *later], [len(later)], LOG_PRIOR, self.season)[0]

    def _move(self, best: Contrast) -> Move:
        baseline, window = self.observations[: -best.window], self.observations[-best.window :]
        before = baseline[-SETTLING * self.pool :]
        [step] = self._contrasts(before + window, [best.window])
        # Thin periods can seem to lead up to a jump by chance.
        chance = 2 * best.unit / math.sqrt(sum(each.effective for each in before))
        lead_up = (1 - step.change / best.change) * abs(best.change)
        sudden = best.window <= 2 * self.pool
        sudden &= lead_up < max(_LEAD_UP * abs(best.change), chance)
        status = self._status(best, is_jump=sudden and self._is_significant(step))
        if status == "shift" and self._shift and self._is_swing(best):
            # The level between was too brief to measure from.
            best, baseline = self.since(self._shift, window), self._shift.baseline
        return Move(status, best, sudden, baseline, window)

    def _return(self) -> Move | None:
        """A return needs less proof than a shift: it only restores what a long baseline showed."""
        if self._shift is None or not self._is_settling(len(self._later) - 1):
            return None
        window = _reach_back(self._later, self._settings.min_voices)
        if not window:
            return None
        now, then = self.since(self._shift, self._later[-window:]), self._shift.contrast.change
        short = (1 - now.change / then) * abs(then)
        doubt = _BACK * float(now.weights @ now.errors) if len(self._shift.window) > 1 else 0
        if short < max(abs(then) / 2, doubt):
            return None
        # One low period does not undo several that bore the shift out.
        if len(self._later) > window and self.since(self._shift, self._later).change / then > 0.5:
            return None
        return Move("returned", now, True, self._shift.baseline, self._later[-window:])

    def _is_settling(self, periods: int) -> bool:
        return periods < SETTLING * (self.pool or self._settings.max_pooled_periods)

    def _is_swing(self, contrast: Contrast) -> bool:
        """Whether it goes against a shift that has only just happened."""
        against = self._shift and contrast.change * self._shift.contrast.change < 0
        return bool(against) and self._is_settling(len(self._later) - contrast.window)

    def _is_baseline(self, observations: list[Observation]) -> bool:
        # After a shift, the old baseline still tells how much periods vary, so one period will do.
        periods = 1 if self._shift else self._settings.min_baseline
        voices = periods * self._settings.min_voices
        return len(observations) >= periods and _reach_back(observations, voices) > 0

    def _contrasts(self, observations: list[Observation], windows: list[int]) -> list[Contrast]:
        prior = LOG_PRIOR
        if self._shift:
            fading = max(0, 1 - len(self.observations) / _MAX_BASELINE)
            prior = prior + fading * self._shift.contrast.log_likelihood
        return contrasts(observations, windows, prior, self.season)

    def _is_significant(self, contrast: Contrast) -> bool:
        return contrast.p_value() < self.alpha(contrast.window) and self._matters(contrast)

    def _status(self, contrast: Contrast, *, is_jump: bool) -> Status:
        if self._shift is None:
            return "shift"
        window, direction = contrast.window, self._shift.contrast.change
        if contrast.change * direction > 0:
            rested = len(self.observations) - window
            anew = rested > _DRIFT_REST or (not self._is_settling(rested - 1) and is_jump)
            return "shift" if anew else "continuing"
        if not self._is_swing(contrast):
            return "shift"
        overall = self.since(self._shift, self.observations[-window:])
        if not self._is_significant(overall):
            return "returned" if abs(overall.change) < abs(contrast.change) else "continuing"
        return "continuing" if overall.change * direction > 0 else "shift"


def _clearest(passed: list[Contrast]) -> Contrast:
    """A wild period does not take in the one before it, if that went only half as far."""
    best, shortest = min(passed, key=Contrast.p_value), passed[0]
    return shortest if best.window == 2 and best.change / shortest.change < 0.75 else best


def _reach_back(observations: Sequence[Observation], voices: int) -> int:
    """How many of the latest observations it takes to have this many voices. 0 if all have not."""
    for count, each in enumerate(reversed(observations), 1):
        voices -= each.voices
        if voices <= 0:
            return count
    return 0
