"""Turns the models of TFLite, ONNX and PyTorch into TOSA, and compares runs with the frameworks.

The program carries this package, and runs it in a Python that has the framework's own packages.
"""
