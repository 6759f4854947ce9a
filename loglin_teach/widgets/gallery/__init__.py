"""One file or folder for each widget, under its public name.

They stand in a folder of their own because a module would hide the function that shares its name.
"""
