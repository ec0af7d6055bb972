"""Geometry to grids: from rulings where they box the cells, else from alignment."""
