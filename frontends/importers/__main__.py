"""The command line, which only tosim calls.

FRAMEWORK REFUSAL convert MODEL FOLDER REQUEST CALIBRATION
FRAMEWORK REFUSAL compare MODEL FOLDER RUN

On a failure, the file REFUSAL says why. What the libraries print is not shown.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

from .refusal import Refusal, first_line

PACKAGES_ARE_MISSING = 9
MODULES = {
    "tflite": ("ai_edge_litert", "tosa_converter_for_tflite", "tosa_serializer"),
    "onnx": ("onnx", "onnxruntime"),
    "pytorch": ("onnx", "onnxruntime", "onnxscript", "torch"),
}


def work(framework: str, command: str, model: Path, folder: Path, *words: str) -> None:
    from .comparison import compare
    from .conversion import save
    from .request import read_request

    importer = importlib.import_module(f".from_{framework}", __package__)
    if command == "convert":
        request = read_request(model, folder, *words)
        save(importer.convert(request), folder)
    else:
        compare(importer.run_framework, model, folder, Path(words[0]))


def main(framework: str, refusal: str, command: str, model: str, folder: str, *words: str) -> int:
    if not all(map(importlib.util.find_spec, MODULES[framework])):
        return PACKAGES_ARE_MISSING
    reason = "its framework's library crashed on it, so it may be damaged"
    Path(refusal).write_text(reason)
    try:
        work(framework, command, Path(model), Path(folder), *words)
        return 0
    except Refusal as error:
        reason = str(error)
    except OSError as error:
        reason = f"{error.filename}: {error.strerror}"
    except Exception as error:  # The libraries raise every kind on a damaged model.
        reason = f"it is damaged, or unlike any model that tosim knows: {first_line(error)}"
    Path(refusal).write_text(reason, errors="backslashreplace")
    return 1


sys.exit(main(*sys.argv[1:]))
