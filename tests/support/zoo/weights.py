"""Draw weights under which a greedy reply depends on the image and on all of the prompt."""

import torch


@torch.no_grad()
def draw(model, tokenizer, gain):
    for path, module in model.named_modules():
        for name, weight in module.named_parameters(recurse=False):
            if weight.is_floating_point():
                _draw(f"{path}.{name}".lower(), module, weight, gain)
        if getattr(module, "out_features", None) == len(tokenizer):
            module.weight[_unreadable(tokenizer)] *= 0.1


def _unreadable(tokenizer):
    """The ids that would not show in a reply's text, or not as themselves."""
    texts = tokenizer.batch_decode([[one] for one in range(len(tokenizer))])
    hidden = {one for one, text in enumerate(texts) if not (text.isascii() and text.isprintable())}
    return sorted((hidden | set(tokenizer.added_tokens_decoder)) - {tokenizer.eos_token_id})


def _draw(name, module, weight, gain):
    if name.endswith("a_log"):  # A recurrent state must not forget the start of the prompt.
        weight.uniform_(-5, -3)
    elif isinstance(module, torch.nn.Embedding):
        weight.normal_(std=1 / float(getattr(module, "scalar_embed_scale", 1)))
    elif weight.squeeze().dim() > 1 or (isinstance(module, torch.nn.Linear) and weight.dim() > 1):
        inputs = weight[0].numel() if hasattr(module, "kernel_size") else weight.shape[-1]
        weight.normal_(std=gain / inputs**0.5)
    elif "bias" in name or "norm" in name + type(module).__name__.lower():
        weight += 0.1 * torch.randn_like(weight) + (gain**2 - 1 if "q_norm" in name else 0)
    elif weight.abs().max() < 0.2:  # Gates and layer scales start shut.
        weight.uniform_(0.5, 1)
