# `make lint` checks all code; FILES="..." narrows it and `make format` to some.
FILES ?= $(sort $(shell find include src tests bench examples packaging fuzz -name '*.[ch]' -o -name '*.cc' 2>/dev/null))
TIDY_FLAGS = $(SOURCE_FLAGS) $(LIBRARY_FLAGS) $(TEST_FLAGS) $(call package_flags,sdl2) -Ibench
# How far the static analyser explores each function. Its own default, 225000, takes six times as long.
ANALYSIS_DEPTH ?= 25000
TIDY_FLAGS += -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSIS_DEPTH)

.PHONY: lint format check-format check-includes check-circles check-type-names
lint: check-format check-includes $(addprefix tidy/,$(filter %.c,$(FILES)))

format:
	clang-format -i $(FILES)

check-format:
	clang-format --dry-run --Werror $(FILES)

check-includes: check-circles check-type-names
	@awk -f mk/includes.awk $(filter src/%,$(FILES)) </dev/null

# These two concern all the code at once, whatever FILES says. tsort names the modules of a circle.
ALL_SOURCES = $(sort $(shell find include src -name '*.[ch]'))

check-circles:
	@awk -f mk/modules.awk $(ALL_SOURCES) | tsort >/dev/null

check-type-names:
	@awk -f mk/types.awk $(ALL_SOURCES)

tidy/%:
	clang-tidy --quiet $* -- $(TIDY_FLAGS) $(OWN_FLAGS) -fno-caret-diagnostics
