"""Duels without a daemon, on the ordinary board, and players for them."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator, default_rng

from lifed.base.geometry import Cell
from lifed.engine.board import Board
from lifed.engine.boards import empty_board
from lifed.game.matches.computer import choose_move
from lifed.game.matches.moves import patch_of
from lifed.game.matches.terms import Terms
from lifed.protocol.messages import Level

Player = Callable[[Board, Terms, int, int, Generator], Sequence[Cell]]  # as `choose_move`


def computer(level: Level) -> Player:
    def play(board: Board, terms: Terms, team: int, generation: int, random: Generator):
        return choose_move(board, replace(terms, level=level), team, generation, random)

    return play


def scatter(board: Board, terms: Terms, team: int, generation: int, random: Generator):
    """The whole budget, on dead cells anywhere in the territory."""
    territory = terms.territory(team)
    dead = np.argwhere(board.states(territory) == 0) + np.array([territory.top, territory.left])
    return [(row, col) for row, col in random.permutation(dead)[: terms.budget].tolist()]


def run(board: Board, generations: int) -> Board:
    while generations:
        board, done, _ = board.advance(generations)
        generations -= done
    return board


def scores_on(board: Board, terms: Terms) -> list[int]:
    states = board.states(board.extent)
    return [int(np.count_nonzero(states == team)) for team in terms.team_numbers]


def duel(terms: Terms, players: Sequence[Player], seed: int) -> list[int]:
    """The final scores, in the order of the players. Every move is checked."""
    board = empty_board(terms.shape, terms.rule)
    for generation in range(0, terms.rounds * terms.generations, terms.generations):
        moves = []
        for team, player in enumerate(players, 1):
            move = player(board, terms, team, generation, default_rng([seed, generation, team]))
            assert is_legal(move, board, terms, team)
            moves.append((team, move))
        board = run(patch_of(moves).applied_to(board), terms.generations)
    return scores_on(board, terms)


def is_legal(move: Sequence[Cell], board: Board, terms: Terms, team: int) -> bool:
    states, territory = board.states(board.extent), terms.territory(team)
    is_free = all(territory.holds(cell) and not states[cell] for cell in move)
    return is_free and len(set(move)) == len(move) <= terms.budget


def leads(terms: Terms, player: Player, rival: Player, seeds: range) -> list[int]:
    """The player's final lead in each duel. The two change sides from one seed to the next."""
    found = []
    for seed in seeds:
        order = -1 if seed % 2 else 1
        own, other = duel(terms, [player, rival][::order], seed)[::order]
        found.append(own - other)
    return found
