"""What several kinds are made with: cubes, tetrahedra, pips, lettering and sculpting."""
