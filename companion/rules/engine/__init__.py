"""What all three games share: the protocol, the agenda, chance, cards and English."""
