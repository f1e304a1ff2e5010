"""Tell a well-formed question from anything else that a model may write."""

import re

COUNT = 3  # questions in one answer
_PRAISE = re.compile(
    r"\b(great|wonderful|beautiful|lovely|vivid|excellent) (entry|writing|prose|story)\b", re.I
)


def well_formed(question: str) -> bool:
    """One question, and nothing before or after it."""
    body = re.sub(r'\b(Mrs?|Ms|Dr|St)\.|[“„«"][^“”»"]*[“”»"]', "", question[:-1])
    return (
        bool(re.search(r"[?？؟\u037e][”»」]?$|[α-ωά-ώ];$", question))
        and len(question.encode(errors="replace")) >= 8
        and len(question) <= 300
        and not re.search(r"[.!?]\s|。", body)
        and not _PRAISE.search(question)
    )
