# Motors, spin, drag curves, layers of air, and bursts.
vorhalt_test(projectile_test SOURCES burst_test.cc forces_test.cc planted_test.cc spin_lob_test.cc
             LIBRARIES vorhalt_level_support)
