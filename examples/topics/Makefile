CC ?= cc
CFLAGS ?= -O3
LDLIBS = -lm

topics: main.o libnmf.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ main.o libnmf.a $(LDLIBS)

libnmf.a: matrix.o nmf.o
	$(AR) rcs $@ matrix.o nmf.o

main.o nmf.o: matrix.h nmf.h
matrix.o: matrix.h

clean:
	rm -f topics libnmf.a *.o

.PHONY: clean
