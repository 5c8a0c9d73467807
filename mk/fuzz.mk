# `make fuzz` gives each libFuzzer target in fuzz/ a short, seeded run, and `make fuzz-NAME` one of
# them. A target starts from the files in NAME_SEEDS, and uses fuzz/NAME.dict if there is one. For
# a longer search, raise FUZZ_RUNS or change FUZZ_SEED. An input that fails is left in
# $(FUZZ_BUILD), and $(FUZZ_BUILD)/fuzzers/NAME runs it again.
FUZZERS := $(basename $(notdir $(wildcard fuzz/*.c)))
FUZZ_RUNS ?= 20000
FUZZ_SEED ?= 1

# These match the sanitizer run of .ci/run, so that the two share their objects. Only the code that
# reads input is compiled again, with the counters that guide the search.
FUZZ_CC ?= clang
FUZZ_BUILD ?= $(BUILD)/asan
FUZZ_FLAGS := -O1 -gline-tables-only -fsanitize=address,undefined -fno-sanitize-recover=all
GUIDED_SOURCES := $(call sources_in,src/bsp src/compiled src/import/bsp src/import/map src/import/3mf src/import/dxf src/import/vtk) \
	$(call sources_in,$(addprefix src/import/,gltf image obj ply twins)) src/import/off.c src/import/stl.c \
	$(addprefix src/import/,xml.c xyz.c) $(wildcard src/import/assimp/supplement*.c) src/import/pack.c src/import/helper/helper.c \
	$(addprefix src/import/assimp/,model.c adapter.c material.c mesh.c)

3mf_SEEDS := $(wildcard fuzz/seeds/*.3mf-model)
dxf_SEEDS := $(wildcard fuzz/seeds/*.dxf)
supplement_SEEDS := $(wildcard $(addprefix fuzz/seeds/*.,3ds lwo dae))
vtk_SEEDS := $(wildcard fuzz/seeds/*.vtk fuzz/seeds/*.vtp)
xyz_SEEDS := $(wildcard fuzz/seeds/*.xyz)
$(foreach name,image mesh meshopt,$(eval $(name)_SEEDS := $(wildcard fuzz/seeds/$(name)/*)))
answer_SEEDS := $(wildcard fuzz/seeds/*.answer)
clv_SEEDS := $(wildcard tests/clv/*/sample.clv tests/clv/*/unbaked.clv)

.PHONY: fuzz fuzzers
fuzz: $(FUZZERS:%=fuzz-%)

fuzzers:
	@$(MAKE) CC='$(FUZZ_CC)' BUILD=$(FUZZ_BUILD) CFLAGS='$(FUZZ_FLAGS)' \
		$(FUZZERS:%=$(FUZZ_BUILD)/fuzzers/%)

# The corpus starts afresh, so that a run can be repeated. Seeds from two folders may share a name.
fuzz-%: fuzzers
	@rm -rf $(FUZZ_BUILD)/corpus/$* && mkdir -p $(FUZZ_BUILD)/corpus/$*
	@$(if $($*_SEEDS),cp --backup=numbered $($*_SEEDS) $(FUZZ_BUILD)/corpus/$*)
	@$(FUZZ_BUILD)/fuzzers/$* -seed=$(FUZZ_SEED) -runs=$(FUZZ_RUNS) -timeout=20 -print_funcs=0 \
		-artifact_prefix=$(FUZZ_BUILD)/$*- $(addprefix -dict=,$(wildcard fuzz/$*.dict)) \
		$(FUZZ_BUILD)/corpus/$* >$(FUZZ_BUILD)/$*.log 2>&1 || { tail -n 60 $(FUZZ_BUILD)/$*.log; false; }
	@echo "fuzz/$*.c: $(FUZZ_RUNS) runs, no fault"

$(BUILD)/obj/guided/%.o: %.c $(BUILD)/toolchain
	@mkdir -p $(@D)
	$(COMPILE) $(LIBRARY_FLAGS) -Itests -fsanitize=fuzzer-no-link -c $< -o $@

$(BUILD)/fuzzers/%: $(BUILD)/obj/guided/fuzz/%.o $(GUIDED_SOURCES:%.c=$(BUILD)/obj/guided/%.o) \
		$(BUILD)/libcleave.a
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer $^ $(LIBRARY_LIBS) -o $@
