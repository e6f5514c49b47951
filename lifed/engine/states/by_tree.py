"""Stepping a board by looking each cell up in its rule's tree."""

from lifed.engine.cells import States
from lifed.engine.kernels.jit import kernel
from lifed.engine.kernels.lookup import look_up
from lifed.engine.rules.trees import RuleTree
from lifed.engine.seams import Seams
from lifed.engine.states.margins import clear_infertile_rim, fill_margin, with_margins


def stepped(states: States, tree: RuleTree, seams: Seams, generations: int) -> States:
    pair = with_margins(states, 1)
    _run(tree, seams, pair, pair.reshape(2, -1), generations)
    return pair[generations % 2, 1:-1, 1:-1].copy()


@kernel
def _run(tree: RuleTree, seams: Seams, pair: States, flat: States, generations: int) -> None:
    stride = seams.cols + 2
    for generation in range(generations):
        present, future = generation & 1, ~generation & 1
        fill_margin(pair[present], seams, 1)
        for start in range(stride + 1, (seams.rows + 1) * stride, stride):
            look_up(tree, flat[present], flat[future], start, start + seams.cols, stride)
        clear_infertile_rim(pair[future], seams, 1)
