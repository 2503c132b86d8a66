"""The page that Word showed a paragraph on, from the breaks that it noted when it last laid the file out."""

from dataclasses import dataclass


@dataclass(slots=True)
class Pages:
    current: int = 1
    # Word notes a break at the top of most pages that follow a typed break, but not all, so either counts, once.
    after_typed_break: bool = False
    is_blank: bool = True

    def typed_break(self) -> None:
        self.current += 1
        self.after_typed_break = self.is_blank = True

    def start_at_top(self) -> None:
        if not self.is_blank:
            self.typed_break()

    def noted_break(self) -> None:
        self.current += not self.after_typed_break
        self.after_typed_break = False

    def write(self) -> int:
        """Something is shown on the current page."""
        self.after_typed_break = self.is_blank = False
        return self.current
