"""Stage: fine-tune a chat model with LoRA."""
