"""Read when a file last changed, on Windows, where `st_ctime` is when it was made."""

import sys

if sys.platform == "win32":
    import ctypes
    from ctypes import wintypes

    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 7, 3, 0x02000000
    _FILE_BASIC_INFO = ctypes.c_int64 * 5  # made, read, written, changed, and the attributes
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = wintypes.HANDLE

    def change_time(path: str) -> int:
        """When the file last changed, in Windows' own units; or 0 if it cannot be opened."""
        opened = _kernel.CreateFileW(
            path, _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None
        )
        handle, times = wintypes.HANDLE(opened), _FILE_BASIC_INFO()
        if opened != wintypes.HANDLE(-1).value:
            _kernel.GetFileInformationByHandleEx(handle, 0, times, ctypes.sizeof(times))
            _kernel.CloseHandle(handle)
        return int(times[3])

else:

    def change_time(path: str) -> int:
        """Always 0: outside Windows, `st_ctime` is the time of the last change."""
        return 0
