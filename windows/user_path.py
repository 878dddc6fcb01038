"""Adds a folder to the user's PATH, or removes it. NSIS would cut a PATH of over 1,024 characters.

python user_path.py add|remove FOLDER
"""

import sys
import winreg

action, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    try:
        path, kind = winreg.QueryValueEx(key, "Path")
    except FileNotFoundError:
        path, kind = "", winreg.REG_EXPAND_SZ
    others = [entry for entry in path.split(";") if path and entry.casefold() != folder.casefold()]
    if entries := [*others, folder] if action == "add" else others:
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
    elif path:
        winreg.DeleteValue(key, "Path")
