"""Model packs, and the ONNX models in them."""
