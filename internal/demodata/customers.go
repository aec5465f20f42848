package demodata

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/topolearn/topolearn/internal/exact"
)

// CustomersCSV makes up a table as a business might keep it: 600 customers with an id, a year,
// categories, gaps and a line of text. Its last column, status, says whether each is active or lost.
// Those on a monthly contract, with many calls for support or with a high bill leave more often.
func CustomersCSV() []byte {
	table := bytes.NewBufferString("customer_id,joined,contract,region,monthly_bill,support_calls,age,last_contact,status\n")
	for i := range 600 {
		table.WriteString(customer(i))
	}
	return table.Bytes()
}

// customer uses whole numbers alone, so that every processor makes the same table.
func customer(i int) string {
	random := exact.NewRandom(0, "customers").Fork(i)
	draws := 0
	below := func(n int) int {
		draws++
		return int(random.Hash(draws) % uint64(n))
	}
	pick := func(words ...string) string { return words[below(len(words))] }

	joined := 2009 + below(15)
	contract := pick("monthly", "monthly", "one year", "two years")
	region := pick("north", "south", "east", "west")
	pence := 1500 + below(4000) + below(4000)
	calls := below(4) * below(3)
	age := strconv.Itoa(19 + below(30) + below(30))
	if below(12) == 0 {
		age = ""
	}
	contact := fmt.Sprintf("%s about %s on %d %s",
		pick("Rang", "Wrote", "Called in"), pick("a bill", "a slow line", "moving house", "a new router", "an offer"), 1+below(28), pick("March", "April", "May", "June"))

	risk := map[string]int{"monthly": 30, "one year": 8}[contract] + 8*calls + pence/200 + 2*(joined-2009)
	status := "active"
	if risk+below(24)+below(24) > 112 {
		status = "lost"
	}
	return fmt.Sprintf("C%04d,%d,%s,%s,%d.%02d,%d,%s,%s,%s\n", 1001+i, joined, contract, region, pence/100, pence%100, calls, age, contact, status)
}
