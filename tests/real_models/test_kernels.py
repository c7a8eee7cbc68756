import pytest
import torch

from flout.models.backends.local import kernels


@pytest.mark.skipif(not torch.backends.mkldnn.is_available(), reason="PyTorch lacks oneDNN")
@pytest.mark.parametrize("shape", [(1, 24), (37, 24), (3, 50, 24)])
@pytest.mark.parametrize("bias", [True, False])
@torch.inference_mode()
def test_both_products_are_the_layers_own(shape, bias):
    torch.manual_seed(0)
    layer = torch.nn.Linear(24, 41, bias)
    for product in (kernels.Linear, kernels.Convolution):
        assert torch.equal(product(layer.weight, layer.bias).weight(), layer.weight)
    for values in (torch.randn(shape), torch.randn(shape).mT.contiguous().mT):
        torch.testing.assert_close(
            kernels.Convolution(layer.weight, layer.bias)(values), layer(values)
        )
        torch.testing.assert_close(kernels.Linear(layer.weight, layer.bias)(values), layer(values))


def test_gelu_is_pytorchs_own_also_far_from_zero():
    values = torch.cat(
        [torch.linspace(-12, 12, 300_001), torch.tensor([-1e20, -1e4, 0, 1e4, 1e20])]
    )
    expected = torch.nn.functional.gelu(values, approximate="tanh")
    torch.testing.assert_close(kernels.gelu(values), expected, rtol=1e-6, atol=1e-6)
