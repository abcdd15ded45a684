"""Cornhole in Storm, or as a numpy loop written for this one game. usage: cornhole.py storm|numpy TARGET THROWS"""

import sys
import tempfile
from pathlib import Path

THROWS = {"hole": {3: 0.4, 1: 0.3, 0: 0.3}, "board": {3: 0.1, 1: 0.8, 0: 0.1}, "miss": {0: 1}}


def prism(target, throws):
    """The model of examples/games/cornhole.toml, with every score past the target as one."""
    lines = ["mdp", "module game", f"points : [0..{target + 1}] init 0;", f"left : [0..{throws}] init {throws};"]
    for name, scores in THROWS.items():
        updates = [
            f"{chance} : (left' = left - 1)" + f" & (points' = min(points + {score}, {target + 1}))" * bool(score)
            for score, chance in scores.items()
        ]
        lines.append(f"[{name}] left > 0 & points <= {target} -> {' + '.join(updates)};")
    lines += [f"[over] left = 0 | points > {target} -> true;", "endmodule"]
    return "\n".join([*lines, f'label "won" = left = 0 & points = {target};'])


def with_storm(target, throws):
    import stormpy

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cornhole.prism")
        path.write_text(prism(target, throws))
        program = stormpy.parse_prism_program(str(path))
    questions = stormpy.parse_properties('Pmax=? [F "won"]', program)
    model = stormpy.build_model[float](program, questions)
    return stormpy.model_checking(model, questions[0])[model.initial_states[0]].value


def with_numpy(target, throws):
    """It keeps one layer of values, and gives no policy and no bounds: the floor for a general solver."""
    import numpy as np

    values = np.zeros(target + 4)
    values[target] = 1
    for _ in range(throws):
        miss, board, hole = (values[score : score + target + 1] for score in (0, 1, 3))
        aimed = np.maximum(0.4 * hole + 0.3 * (board + miss), 0.8 * board + 0.1 * (hole + miss))
        np.maximum(aimed, miss, out=miss)
    return values[0]


if __name__ == "__main__":
    print({"storm": with_storm, "numpy": with_numpy}[sys.argv[1]](*map(int, sys.argv[2:])))
