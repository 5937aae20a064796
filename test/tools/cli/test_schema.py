"""The JSON Schema takes the configs that tosim takes, and no others."""

import json
import subprocess

import jsonschema
import pytest
import yaml
from conftest import Tosim

TAKEN = [
    "dram: {model: Banked}",
    "mac_array.dataflow: Output-Stationary",
    "mac_array: {types: [INT8, bf16]}",
    "mac_array: {types: int8+fp16}",
    "base: Ethos_U55_256",
    "SRAM: {Size: 512 kib, Bank-Width-Bytes: 16 bytes}",
    "sram: {size: 1 GiB}",
    "sram: {size: 1024MiB}",
    "sram: {size: 0.5 MiB}",
    "sram: {size: 16 B}",
    "sram:",
    "tiles: '4'",
    "clock_mhz: 1.5 GHz",
    "dram: {gb_per_s: 12.8 GB/s, latency_cycles: 80 cycles}",
    "compiler: {optimize: 'Off', stripes: 1}",
    "<<: {tiles: 2}",
    "l2: &small {size: 1 MiB}\nsram: {<<: *small, banks: 4}",
]
REFUSED = [
    "sram: {size: 999 GiB}",
    "sram: {size: 1025 MiB}",
    "sram: {size: 1.5 GiB}",
    "sram: {size: 15 B}",
    "sram: {size: 0 KiB}",
    "sram: {size: 16.5 B}",
    "sram: {size: 512 KB}",
    "SRAM: {Sise: 512}",
    "tiles: '1025'",
    "tiles: 2.5",
    "tiles: true",
    "clock_mhz: 999 GHz",
    "dram: {model: Bank}",
    "mac_array: {types: [int4]}",
    "mac_array: {types: []}",
    "compiler: {optimize: 2}",
    "base: nothing",
    "<<: {tiles: 0}",
]


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(subprocess.check_output([Tosim.program, "config", "--schema"]))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("text", TAKEN + REFUSED)
def test_the_schema_agrees_with_tosim(tosim, validator, text):
    tosim("config", "-c", tosim.write("npu.yaml", text), code=0 if text in TAKEN else 4)
    assert validator.is_valid(yaml.safe_load(text)) == (text in TAKEN)


def test_a_number_in_quotes_has_the_range_of_its_key(validator):
    for name, key in validator.schema["properties"].items():
        if "integer" not in key.get("type", []):
            continue
        low, high = key["minimum"], key["maximum"]
        for number in {
            low - 1,
            low,
            low + 9,
            (low + high) // 2,
            high - 1,
            high,
            high + 1,
            10 * high,
        }:
            assert validator.is_valid({name: str(number)}) == (low <= number <= high), name


def test_a_maps_own_keys_count_before_those_that_it_merges(tosim):
    merged = "sram: {banks: 2, <<: [{banks: 4, ports: 2}, {ports: 1, size: 64 KiB}]}"
    plain = "sram: {banks: 2, ports: 2, size: 64 KiB}"
    first, second = (
        tosim("config", "-c", tosim.write("c", text)).stdout for text in (merged, plain)
    )
    assert first == second
