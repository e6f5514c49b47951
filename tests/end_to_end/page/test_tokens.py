"""Which token a tab joins with."""

from tests.end_to_end.page.looking import shows


def test_a_link_holds_for_its_tab_and_never_lowers_the_browsers_role(open_page, guarded):
    first = open_page(f"{guarded.url}/?token=player")
    for token, in_new_tabs in [("viewer", "player"), ("host", "host"), ("player", "host")]:
        tab = open_page(f"{guarded.url}/?token={token}", beside=first)
        tab.reload()
        shows(tab, role=token)
        shows(open_page(guarded.url, beside=first), role=in_new_tabs)
