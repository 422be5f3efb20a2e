"""Replaces PyInstaller's hook, whose plugins would bring in GTK, QML and more."""

from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_KINDS = ("wayland-decoration-client", "wayland-shell-integration", "iconengines")
_PLUGINS = (
    *("qwindows", "qcocoa", "qxcb", "qwayland", "qoffscreen"),
    *("qsvg", "qgif", "qjpeg"),
    *("composeplatforminputcontext", "ibusplatforminputcontext"),  # for typing ^ and accents
    "qxdgdesktopportal",  # the desktop's file dialogs, and whether it is dark
)

hiddenimports, _plugins, _translations = add_qt6_dependencies(__file__)
binaries = [
    (source, folder)
    for source, folder in _plugins
    if Path(folder).name in _KINDS or Path(source).name.removeprefix("lib").startswith(_PLUGINS)
]
