"""Modules and exported programs of PyTorch, against PyTorch."""

import numpy as np
import pytest
import tosim as package

torch = pytest.importorskip(
    "torch",
    reason="PyTorch is too large to install unasked; pip install torch onnxscript adds it.",
)

pytestmark = pytest.mark.usefixtures("importers_in_this_python")


class Network(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(1)
        self.stem = torch.nn.Sequential(
            torch.nn.Conv2d(3, 8, 3), torch.nn.BatchNorm2d(8), torch.nn.ReLU()
        )
        self.head = torch.nn.Linear(8, 5)
        self.eval()

    def forward(self, image):
        return {"logits": self.head(self.stem(image).mean((2, 3)))}


IMAGE = torch.linspace(-1, 1, 3 * 64).reshape(1, 3, 8, 8)


def test_an_exported_program_runs_under_its_modules_names(tosim):
    torch.export.save(torch.export.export(Network(), (IMAGE,)), tosim.folder / "model.pt2")
    report = tosim("run", "model.pt2", "--compare", "--check", "-o", "out").stdout
    assert "Compared with PyTorch" in report
    assert "stem.2" in report
    assert (tosim.folder / "out/logits.npy").exists()


def test_one_call_takes_a_module_and_quantises_it():
    network = Network()
    model = package.from_pytorch(network, IMAGE, calibration=[IMAGE, -IMAGE])
    result = package.run(model, IMAGE, compare=True)
    assert result.stats["counts"]["fp32_macs"] == 0
    exact = network(IMAGE)["logits"].detach().numpy()
    assert np.abs(result.outputs["logits"] - exact).max() < 0.03 * np.abs(exact).max()


def test_a_checkpoint_is_told_from_a_program(tosim):
    torch.save(Network().state_dict(), tosim.folder / "weights.pt")
    tosim.refuses("run", "weights.pt", saying=["such as a checkpoint", "torch.export.save"])
