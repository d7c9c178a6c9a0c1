"""The gRPC server that remote bots dial, and through which workers reach them."""
