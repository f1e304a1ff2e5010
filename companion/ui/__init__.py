"""The front ends. They show a decision and send an answer, and hold no rules."""
