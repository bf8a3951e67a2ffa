# Unit tests of src/format, which need no PostgreSQL.  Each test_NAME.c is a program that prints TAP.
#
#	make check [SANITIZE=address,undefined] [TESTS=test_verifier]

CFLAGS ?= -O2 -g
SANITIZE ?=
BUILD ?= build/$(or $(subst $(comma),-,$(SANITIZE)),plain)
TESTS ?= $(basename $(wildcard test_*.c))

comma := ,
top := ../..
flags = $(CFLAGS) -pthread $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
warnings = -Wall -Wextra -Wno-unused-parameter
libraries = -lisal -lzstd -llz4 -lsnappy -lm

support = $(filter-out test_% fuzz_%,$(wildcard *.c))
shared = $(patsubst %.c,$(BUILD)/%.o,$(notdir $(wildcard $(top)/src/format/*.c)) $(support))

vpath %.c $(top)/src/format

check: $(addprefix $(BUILD)/,$(TESTS))
	@status=0; for test in $^; do echo "# $$test"; $$test || status=1; done; exit $$status

$(BUILD)/%.o: %.c
	@mkdir -p $(BUILD)
	$(CC) $(flags) $(warnings) -I$(top)/src -MMD -MP -c -o $@ $<

$(BUILD)/test_%: $(BUILD)/test_%.o $(shared)
	$(CC) $(flags) -o $@ $^ $(libraries)

# For scripts/fuzz.
$(BUILD)/fuzz_reader: private flags += -fsanitize=fuzzer
$(BUILD)/fuzz_%: $(BUILD)/fuzz_%.o $(shared)
	$(CC) $(flags) -o $@ $^ $(libraries)

clean:
	rm -rf build

-include $(wildcard $(BUILD)/*.d)

.PHONY: check clean
.SECONDARY:
