# `make lint` checks all code; FILES="..." narrows it and `make format` to some.
FILES ?= $(sort $(shell find include src tests bench examples packaging fuzz -name '*.[ch]' -o -name '*.cc' 2>/dev/null))
TIDY_FLAGS = $(SOURCE_FLAGS) $(LIBRARY_FLAGS) $(TEST_FLAGS) $(call package_flags,sdl2) -Ibench
# How far the static analyser explores each function. Its own default, 225000, takes six times as long.
ANALYSIS_DEPTH ?= 25000
TIDY_FLAGS += -Xclang -analyzer-config -Xclang max-nodes=$(ANALYSIS_DEPTH)

.PHONY: lint format check-format check-includes
lint: check-format check-includes $(addprefix tidy/,$(filter %.c,$(FILES)))

format:
	clang-format -i $(FILES)

check-format:
	clang-format --dry-run --Werror $(FILES)

check-includes:
	@awk -f mk/includes.awk $(filter src/%,$(FILES)) </dev/null

tidy/%:
	clang-tidy --quiet $* -- $(TIDY_FLAGS) $(OWN_FLAGS) -fno-caret-diagnostics
