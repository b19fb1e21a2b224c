"""The wounded keep to empty cells, for as long as someone fitter is left to do the searching."""

from balance.games import zombies as z


def move(view):
    state, goals, best = view.state, z.CellSet(), z.CellSet()
    lives = state.seats[view.seat].lives
    z.add_all(best, state.moves)
    if z.ready_to_leave(view):
        z.add_all(goals, view.rules.board.truck)
    elif lives < 3 and lives < max([seat.lives for seat in state.seats]):
        z.add_all(goals, state.moves)
        z.remove_all(goals, state.walk.stops)  # the cells with cards or monsters
    else:
        z.add_all(goals, state.face_down)
        z.add_all(goals, state.belongings)
    if z.keep_nearest(view, best, goals, state.monsters) == z.NOTHING:
        z.keep_nearest(view, best, goals, z.CellSet())  # no way round the monsters: go through
    return z.closest(view, best, state.walk.origin)
