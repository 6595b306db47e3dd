"""Follow one series from period to period, and tell a new shift from more of the last one."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from stereometer.analysis.contrasts import LOG_PRIOR, Contrast, Observation, contrasts

Status = Literal["shift", "continuing", "returned"]

# These count periods that have data.
_MAX_BASELINE = 52
# So soon after a shift, more of it or a return from it is the same event.
SETTLING = 4
# A drift that rests this long has ended.
_DRIFT_REST = 26
# A move is a drift if the periods just before it had already gone this share of the way.
_LEAD_UP = 0.25


@dataclass(frozen=True, slots=True)
class Move:
    """A change of level. Only a `shift` is news."""

    status: Status
    contrast: Contrast
    sudden: bool
    baseline: list[Observation]
    window: list[Observation]


class Level:
    """The observations since a series last moved. `alphas` has each window's significance level."""

    def __init__(
        self,
        alphas: Mapping[int, float],
        *,
        is_baseline: Callable[[list[Observation]], bool],
        matters: Callable[[Contrast], bool],
    ) -> None:
        self.observations: list[Observation] = []
        self._alphas = alphas
        self._is_baseline = is_baseline
        self._matters = matters
        self._shift: Move | None = None
        self._periods_shifted = 0

    def add(self, observation: Observation) -> list[Contrast]:
        """Returns its contrasts, for each window that leaves enough baseline."""
        self.observations = [*self.observations[-_MAX_BASELINE:], observation]
        self._periods_shifted += 1
        # After a shift, the old baseline still tells how much periods vary, so one period will do.
        enough = bool if self._shift else self._is_baseline
        windows = [each for each in self._alphas if enough(self.observations[:-each])]
        return self._contrasts(self.observations, windows) if windows else []

    def test(self, found: list[Contrast]) -> Move | None:
        """If one of the latest observation's contrasts shows a move, take up the new level."""
        passed = [each for each in found if self._is_significant(each)]
        if not passed:
            return None
        best = min(passed, key=Contrast.p_value)
        baseline, window = self.observations[: -best.window], self.observations[-best.window :]
        [step] = self._contrasts(baseline[-SETTLING:] + window, [best.window])
        # Thin periods can seem to lead up to a jump by chance.
        chance = 2 * best.unit / math.sqrt(sum(each.voices for each in baseline[-SETTLING:]))
        lead_up = (1 - step.change / best.change) * abs(best.change)
        sudden = best.window <= 2 and lead_up < max(_LEAD_UP * abs(best.change), chance)
        status = self._status(best, is_jump=sudden and self._is_significant(step))
        move = Move(status, best, sudden, baseline, window)
        # A window may begin before the move did, and would drag the new level back.
        self.observations = window[-1:]
        if status == "shift":
            self._shift, self._periods_shifted = move, 1
        elif status == "returned" and self._shift:
            self.observations = self._shift.baseline + self.observations
            self._shift = None
        return move

    def _contrasts(self, observations: list[Observation], windows: list[int]) -> list[Contrast]:
        prior = LOG_PRIOR
        if self._shift:
            fading = max(0, 1 - len(self.observations) / _MAX_BASELINE)
            prior = prior + fading * self._shift.contrast.log_likelihood
        return contrasts(observations, windows, prior)

    def _is_significant(self, contrast: Contrast) -> bool:
        return contrast.p_value() < self._alphas[contrast.window] and self._matters(contrast)

    def _status(self, contrast: Contrast, *, is_jump: bool) -> Status:
        if self._shift is None:
            return "shift"
        window, direction = contrast.window, self._shift.contrast.change
        if contrast.change * direction > 0:
            rested = len(self.observations) - window
            anew = rested > _DRIFT_REST or (rested > SETTLING and is_jump)
            return "shift" if anew else "continuing"
        if self._periods_shifted - window > SETTLING:
            return "shift"
        [overall] = contrasts(
            self._shift.baseline + self.observations[-window:], [window], LOG_PRIOR
        )
        if not self._is_significant(overall):
            return "returned" if abs(overall.change) < abs(contrast.change) else "continuing"
        return "continuing" if overall.change * direction > 0 else "shift"
