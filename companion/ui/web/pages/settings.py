"""Change the settings that a browser may change. The editor and the folder are not among them."""

import re

from starlette.responses import Response

from companion.app.settings import check, overriding_variable
from companion.base.errors import CompanionError, UserError
from companion.base.settings import THEMES
from companion.ui.web import rendering
from companion.ui.web.choices import FormChoices
from companion.ui.web.guard import COOKIE_SECONDS
from companion.ui.web.visit import REFUSED, Routes, Visit

routes = Routes()

ANYWHERE = ("veils", "night_turns", "language", "rules", "book", "muse")
AT_THE_COMPUTER = ("muse_url", "muse_model", "muse_key")
_MODEL_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*(:[\w.-]+)?")  # and never a path


@routes.get("/settings")
def show(visit: Visit, errors: dict[str, object] | None = None) -> Response:
    now = visit.library.settings
    typed = {name: text for name, text in visit.form.typed.items() if name != "muse_key"}
    return visit.page(
        "settings.html",
        REFUSED if errors else 200,
        errors=errors or {},
        typed=now.shown() | {"muse_key": "", "light": rendering.theme_of(visit.request)} | typed,
        veils=visit.form.all("veils") if errors and "veils" in visit.form.values else now.veils,
        veil_themes=dict.fromkeys((*THEMES, *now.veils)),
        key_not_kept=bool(errors and visit.form["muse_key"]),
        has_key=bool(now.muse_key),
        offered=FormChoices(visit.library),
        lights=rendering.THEMES,
    )


@routes.post("/settings")
def change(visit: Visit) -> Response:
    form, before = visit.form, visit.library.settings.shown()
    wanted = {name: form[name] for name in (*ANYWHERE, *AT_THE_COMPUTER) if name in form.values}
    if "veils" in wanted:
        wanted["veils"] = ", ".join(filter(None, form.all("veils")))
    for name in ("muse_key", "rules"):  # left empty, these stay as they are
        if not wanted.get(name):
            wanted.pop(name, None)
    if form["forget_key"]:
        wanted["muse_key"] = ""
    changed = {name: text for name, text in wanted.items() if text != before[name]}
    errors: dict[str, object] = {}
    for name, text in changed.items():
        try:
            _check_one(visit, name, text)
        except CompanionError as error:
            errors[name] = error.message
    if errors:
        visit.tell("Nothing was saved. Mend what is marked below, and save again.")
        return show(visit, errors)
    for name, text in changed.items():
        visit.library.change_setting(name, text)
    visit.site.settings_changed()
    response = visit.go("/settings", "Your settings are saved.")
    if "light" in form.values and form["light"] in rendering.THEMES:
        response.set_cookie(
            rendering.THEME_COOKIE, form["light"], COOKIE_SECONDS, httponly=True, samesite="lax"
        )
    return response


def _check_one(visit: Visit, name: str, text: str) -> None:
    """Raise unless this visitor may change a setting, to a value that a browser may give."""
    if name in AT_THE_COMPUTER and not visit.own:
        visit.tell("The muse’s model, address and key can be set only at the computer itself.")
        raise UserError("This can be set only at the computer itself.")
    if variable := overriding_variable(name):
        raise UserError(f"{variable} decides this. Start the companion without that variable.")
    if name in ("rules", "book"):
        FormChoices(visit.library).checked(name, text)
    if (
        name == "muse_model"
        and text
        and (".gguf" in text.lower() or not _MODEL_NAME.fullmatch(text))
    ):
        raise UserError(
            "Give a model’s name here. A file is named in a terminal, with `grimoire settings`."
        )
    check(name, text, "That")
