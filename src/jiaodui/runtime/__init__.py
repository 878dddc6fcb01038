"""Model folders, their ONNX build and its cache, and worker threads."""
