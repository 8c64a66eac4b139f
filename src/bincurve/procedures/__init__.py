"""The protocols, each written once as its standard gives it, over kernels and numbers mod n."""
