"""Two rule files of one name, whose cells go round three states whatever their neighbours are."""

_HEAD = "@RULE Cycling\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n"
_VARIABLES = "".join(f"var {name}={{0,1,2,3}}\n" for name in "nesw")
_LOOKS = "@COLORS\n0 0 0 0\n1 255 0 0\n2 0 255 0\n3 0 0 255\n@NAMES\n1 red\n2 green\n3 blue\n"

UPWARDS = _HEAD + _VARIABLES + "1,n,e,s,w,2\n2,n,e,s,w,3\n3,n,e,s,w,1\n" + _LOOKS
DOWNWARDS = _HEAD + _VARIABLES + "1,n,e,s,w,3\n2,n,e,s,w,1\n3,n,e,s,w,2\n" + _LOOKS
PALETTE = ["#000000", "#ff0000", "#00ff00", "#0000ff"]


def states_on(client):
    """The state of each cell above 0, by its place, as a `Wire` is shown them."""
    view = client.ask("view", states=True)
    assert view["scale"] == 1
    return {
        (view["top"] + row, view["left"] + col): state
        for row, digits in enumerate(view["states"])
        for col, state in enumerate(bytes.fromhex(digits))
        if state
    }
