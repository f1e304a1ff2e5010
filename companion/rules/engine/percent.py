"""Write a chance as a percentage."""

from fractions import Fraction


def percent(chance: Fraction) -> str:
    """A chance in whole percent. Only the impossible is 0%, and only the certain is 100%."""
    rounded = (200 * chance.numerator + chance.denominator) // (2 * chance.denominator)
    if rounded == 0 and chance.numerator:
        return "under 1%"
    if rounded == 100 and chance.denominator != 1:
        return "over 99%"
    return f"{rounded}%"
