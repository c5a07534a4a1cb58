// Waits to be stopped, and then succeeds. Unlike catatonit it ignores arguments, which tests leave in place when they
// change a container's image to pause.
package main

import (
	"os"
	"os/signal"
	"syscall"
)

func main() {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGINT, syscall.SIGTERM)
	<-stop
}
