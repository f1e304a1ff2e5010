"""Word the size of a file."""


def file_size(count: int) -> str:
    """`12 KB`, `2.4 MB`, `24 MB` or `1.1 GB`, for a count of bytes."""
    if count >= 1e9:
        return f"{count / 1e9:.1f} GB"
    if count >= 1e6:
        return f"{count / 1e6:.{0 if count >= 1e7 else 1}f} MB"
    return f"{max(count // 1000, 1)} KB"
