"""The benchmark harness. `cli.main` lists the stages."""
