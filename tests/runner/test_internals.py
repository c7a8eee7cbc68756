"""What flout assumes of the undocumented parts of Snakemake and transformers.

If a new version fails here, mend the one module that the failure names.
"""

import asyncio
import inspect
import re
import sys
from contextlib import contextmanager
from importlib import metadata

import pytest
import torch
import transformers
from snakemake.api import SnakemakeApi
from snakemake.io import IOCache, IOFile
from snakemake.settings.types import (
    DeploymentSettings,
    ExecutionSettings,
    OutputSettings,
    ResourceSettings,
    SchedulingSettings,
)

from flout.models.backends.local import calls as generating
from flout.models.backends.local import transformers_internals as models
from flout.runner import snakemake_internals as workflows
from support import ROOT

SNAKEFILE = """
rule one:
    input: settings="own", first=ancient("in"), others=["other"]
    output: result="{x}.out"
    log: "logs/one/{x}.log"
    params: size=3
    wildcard_constraints: x="a+"
    shell: "python run_step.py lengths.py"
"""


@contextmanager
def relying_on(library, module):
    try:
        yield
    except Exception as error:
        version = metadata.version(library)
        pytest.fail(f"{library} {version} is not as {module.__name__} assumes: {error!r}")


def test_snakemake_lets_a_rule_be_read(tmp_path, monkeypatch):
    (file := tmp_path / "Snakefile").write_text(SNAKEFILE)
    monkeypatch.chdir(tmp_path)
    with relying_on("snakemake", workflows), SnakemakeApi(OutputSettings(dryrun=True)) as api:
        workflow = api.workflow(
            ResourceSettings(cores=1), snakefile=file, deployment_settings=DeploymentSettings()
        )._workflow
        rule = workflows.Rule(workflow, "one", "Testing")
        assert rule.inputs == {"first": "in", "others": ["other"]}
        assert (rule.outputs, rule.params) == ({"result": "{x}.out"}, {"size": 3})
        assert (rule.script.name, rule.step_name({"x": "aa"})) == ("lengths.py", "one/aa")
        assert (rule.match("aa.out"), rule.match("b.out")) == ({"x": "aa"}, None)
        assert workflows.is_ancient(rule.inputs["first"])
        assert workflows.config_files(workflow) == []
        assert workflows.is_main_process(workflow)
        assert not workflows.uses_conda(workflow)

        workflow.scheduling_settings = SchedulingSettings()
        workflow.execution_settings = ExecutionSettings()
        workflows.drop_default_rate_limit(workflow)
        workflows.keep_going(workflow)
        assert not workflow.scheduling_settings.max_jobs_per_timespan
        assert workflow.execution_settings.keep_going
        workflow.iocache = IOCache(20)
        workflow.iocache.exists_local.has_inventory.add("listed")
        workflows.note_new_file(workflow, "listed/later")
        assert asyncio.run(IOFile("listed/later", workflow.get_rule("one")).exists())
        workflows.limit_by_default(workflow, "provider", 1)
        assert "provider" in workflow.global_resources


def test_snakemake_lists_its_jobs_and_parses_its_targets(monkeypatch):
    with relying_on("snakemake", workflows):
        from snakemake.dag import DAG

        assert inspect.isfunction(DAG.needrun_jobs) and isinstance(DAG.jobs, property)
        monkeypatch.setattr(sys, "argv", ["snakemake", "results/table1.csv", "-d", "results/x"])
        assert workflows.typed_targets() == ["results/table1.csv"]


def test_no_other_module_reaches_into_a_workflow():
    reaching = re.compile(r"workflow\.(dag|\w+_settings|global_resources|is_main_process|rule\b)")
    sources = [ROOT / "Snakefile", *ROOT.glob("rules/**/*.smk"), *ROOT.glob("src/**/*.py")]
    found = [path.name for path in sources if reaching.search(path.read_text())]
    assert found == ["snakemake_internals.py"]


SIZES = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2}
SIZES |= {"num_attention_heads": 2}
VISION = SIZES | {"image_size": 16, "patch_size": 8}


@torch.no_grad()
def test_transformers_builds_a_chat_model_around_a_text_model():
    with relying_on("transformers", models):
        vision = transformers.SiglipVisionConfig(**VISION)
        config = transformers.LlavaConfig(
            vision_config=vision,
            text_config=transformers.LlamaConfig(**SIZES, vocab_size=20),
            image_token_index=19,
            vision_feature_select_strategy="full",
        )
        model = transformers.LlavaForConditionalGeneration(config).eval()
        inputs = {"input_ids": torch.tensor([[1, 19, 19, 19, 19, 2]])}
        inputs["pixel_values"] = torch.rand(1, 3, 16, 16)
        call = generating.Call.of(model, inputs)
        assert call.options["mm_encoder_outputs"]["image"].pooler_output[0].shape == (4, 16)
        assert torch.allclose(call.run(0).logits[0, -1], model(**inputs).logits[0, -1], atol=1e-6)
        assert [keys.shape[2] for keys, _ in models.layers_of(call.cache)] == [6, 6]
        assert models.layer_kinds(model) == {"full_attention": None}
        assert (model.model, "get_image_features") in models.image_encoders(model)

        calls = []
        for module in models.image_modules(model):
            models.replace_gelu(module, lambda values: calls.append(values) or values)
        model(**inputs)
        assert len(calls) >= 2
        assert all(one.is_meta for one in models.without_weights(config).parameters())
        assert issubclass(
            models.processor_for_stills("Qwen2VLProcessor"), transformers.ProcessorMixin
        )


@torch.no_grad()
def test_transformers_builds_blip_of_layers_that_can_be_walked():
    with relying_on("transformers", models):
        text = SIZES | {"vocab_size": 20, "bos_token_id": 1, "encoder_hidden_size": 16}
        config = transformers.BlipConfig(text_config=text, vision_config=VISION)
        model = transformers.BlipForQuestionAnswering(config).eval()
        parts, ids = models.BlipParts(model), torch.tensor([[1, 5, 6]])
        image = parts.encode_image(torch.rand(1, 3, 16, 16))[0]
        hidden = parts.embed_question(input_ids=ids)
        for layer in parts.encoder:
            hidden = layer.own.attend(hidden, layer.own.keys_values(hidden), None)
            hidden = layer.cross.attend(hidden, layer.cross.keys_values(image), None)
            hidden = layer.feed_forward(hidden)
        whole = model.text_encoder(input_ids=ids, encoder_hidden_states=image)[0]
        assert torch.allclose(hidden, whole, atol=1e-5)
        assert parts.head(parts.before_head(hidden)).shape == (1, 3, 20)
        assert (parts.start_token, len(parts.decoder)) == (1, 2)
