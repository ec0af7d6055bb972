"""What the root model is sent each turn, which can be shortened to fit its window."""

SHORTEST_MESSAGE = 500  # characters; less would hide an error or a refusal's reason
_DROPPED = (
    "\n\n[{} earlier turn(s) are left out to fit your window. Their variables are still set.]"
)
_CUT = "\n[Part of this is left out to fit your window. Print less.]\n"


class History:
    def __init__(self, instructions: str, question: str) -> None:
        self._instructions, self._question = instructions, question
        self._turns: list[list[str]] = []  # a reply, and what the model was then told
        self._dropped = 0

    def add(self, reply: str, told: str) -> None:
        self._turns.append([reply, told])

    def messages(self) -> list[dict[str, str]]:
        question = self._question + _DROPPED.format(self._dropped) * bool(self._dropped)
        messages = [
            {"role": "system", "content": self._instructions},
            {"role": "user", "content": question},
        ]
        for reply, told in self._turns:
            messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": told}]
        return messages

    def shorten(self) -> bool:
        """Drop the older half of the turns, or halve the only one. False if nothing can go."""
        if older := len(self._turns) // 2:
            del self._turns[:older]
            self._dropped += older
            return True
        for turn in self._turns:
            longest = max(turn, key=len)
            if len(longest) > SHORTEST_MESSAGE:
                quarter = len(longest) // 4
                turn[turn.index(longest)] = longest[:quarter] + _CUT + longest[-quarter:]
                return True
        return False
