vorhalt_test(wire_test
  SOURCES answer_test.cc batch_test.cc calls_test.cc every_field_test.cc level_test.cc message_reader_test.cc
          round_trip_test.cc
  LIBRARIES vorhalt_wire)
vorhalt_service_target(wire_test)
