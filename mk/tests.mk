# Each folder of tests/ that has test_*.c files is one program: `make test-bsp` runs tests/bsp/.
TEST_AREAS := $(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/test_*.c))))
ifndef HAVE_SDL
TEST_AREAS := $(filter-out game sdl viewer,$(TEST_AREAS))
endif
# Python cannot load a library that needs a sanitizer's runtime.
TEST_AREAS += $(if $(findstring -fsanitize,$(CFLAGS)),,python)
TEST_FLAGS := -Itests $(call package_flags,check)
TEST_LIBS := $(call package_libs,check)

.PHONY: test
# Every area runs, whichever fail, and the last line adds them up.
test: GO_ON := || true
test: $$(addprefix test-,$$(TEST_AREAS))
	@awk -f mk/tally.awk $(TEST_AREAS:%=$(BUILD)/tests/%.log)

# The output is held back, so that areas which run at the same time do not mix theirs.
test-%: $(BUILD)/tests/%
	@CLEAVE_BUILD=$(call shell_quote,$(abspath $(BUILD))) $< >$<.log 2>&1; status=$$?; \
		cat $<.log; echo "exit status $$status" >>$<.log; [ $$status = 0 ] $(GO_ON)

test-cli test-clv test-import: $(BUILD)/cleave
test-api: $(BUILD)/libcleave.so

$(BUILD)/obj/tests/%.o: OWN_FLAGS += $(TEST_FLAGS)
$(call objects_of,$(call sources_in,tests/support)): | need/check
$(BUILD)/libtestsupport.a: $(call objects_of,$(call sources_in,tests/support))

# An area adds what else it links with by setting OWN_LIBS for its program.
$(BUILD)/tests/%: $$(call objects_of,$$(call sources_in,tests/$$*)) $(BUILD)/libtestsupport.a \
		$(BUILD)/libcleave.a
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(filter %.a,$^) $(OWN_LIBS) $(LIBRARY_LIBS) $(TEST_LIBS) -o $@
