"""Takes a quantised torch.nn.Module through ExecuTorch's Arm TOSA back end into tosim."""

import tempfile
from pathlib import Path

import torch
import tosim
from executorch.backends.arm.quantizer import TOSAQuantizer, get_symmetric_quantization_config
from executorch.backends.arm.tosa.compile_spec import TosaCompileSpec
from executorch.backends.arm.tosa.partitioner import TOSAPartitioner
from executorch.exir import to_edge_transform_and_lower
from torch import nn
from torchao.quantization.pt2e.quantize_pt2e import convert_pt2e, prepare_pt2e


def quantise(
    module: nn.Module, target: TosaCompileSpec, images: torch.Tensor
) -> torch.fx.GraphModule:
    quantizer = TOSAQuantizer(target)
    quantizer.set_global(get_symmetric_quantization_config())
    observed = prepare_pt2e(torch.export.export(module, (images,)).module(), quantizer)
    observed(images)
    return convert_pt2e(observed)


def main() -> None:
    torch.manual_seed(0)
    module = nn.Sequential(
        nn.Conv2d(3, 16, 3, padding=1),
        nn.ReLU(),
        nn.MaxPool2d(2),
        nn.Conv2d(16, 8, 3),
        nn.ReLU(),
        nn.Flatten(),
        nn.Linear(8 * 14 * 14, 10),
    ).eval()
    images = torch.randn(1, 3, 32, 32)
    target = TosaCompileSpec("TOSA-1.0+INT")
    quantised = quantise(module, target, images)
    with tempfile.TemporaryDirectory() as folder:
        target.dump_intermediate_artifacts_to(folder)
        to_edge_transform_and_lower(
            torch.export.export(quantised, (images,)), partitioner=[TOSAPartitioner(target)]
        )
        model = tosim.load(next(Path(folder).glob("*.tosa")))

    # The TOSA graph starts after the first quantisation, and ends before the last dequantisation.
    edges = [
        node.args[1:3]
        for node in quantised.graph.nodes
        if "quantize_per_tensor" in str(node.target) and node.args[0].op != "get_attr"
    ]
    (input_scale, input_zero), (output_scale, output_zero) = edges[0], edges[-1]
    codes = (torch.round(images / input_scale) + input_zero).clamp(-128, 127).to(torch.int8)
    if model.inputs[0].shape != codes.shape:
        codes = codes.permute(0, 2, 3, 1)
    result = tosim.run(model, codes.numpy(), "micro", check=True)
    ours = next(iter(result.outputs.values())).ravel()
    theirs = (torch.round(quantised(images) / output_scale) + output_zero).numpy().ravel()
    print(f"{result}\n\ntosim:   {ours}\nPyTorch: {theirs.astype(int)}")
    # PyTorch simulates the integers in floating point, so a rounding may fall the other way.
    if abs(ours - theirs).max() > 1:
        raise SystemExit("They differ by more than one step.")


if __name__ == "__main__":
    main()
