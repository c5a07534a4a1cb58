// Serves named pipes that lead to TCP addresses. Usage: pipes PIPE ADDRESS [PIPE ADDRESS]...
// They are in message mode, as docker's and podman's are: an empty message ends one direction.
package main

import (
	"io"
	"log"
	"net"
	"os"

	"github.com/Microsoft/go-winio"
)

type halfCloser interface {
	net.Conn
	CloseWrite() error
}

func main() {
	for args := os.Args[1:]; len(args) >= 2; args = args[2:] {
		config := winio.PipeConfig{MessageMode: true, InputBufferSize: 65536, OutputBufferSize: 65536}
		path := `\\.\pipe\` + args[0]
		listener, err := winio.ListenPipe(path, &config)
		if err != nil {
			log.Fatal(err)
		}
		// go-winio holds the name with an instance that it never reads. Windows keeps clients from that one, and Wine
		// gives it to the first.
		first, err := winio.DialPipe(path, nil)
		if err != nil {
			log.Fatal(err)
		}
		defer first.Close()
		go serve(listener, args[1])
	}
	log.Print("listening")
	select {}
}

func serve(listener net.Listener, address string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			log.Print(err)
			continue
		}
		go relay(near.(halfCloser), address)
	}
}

func relay(near halfCloser, address string) {
	defer near.Close()
	far, err := net.Dial("tcp", address)
	if err != nil {
		log.Print(err)
		return
	}
	defer far.Close()
	inputEnded := make(chan struct{})
	go func() {
		io.Copy(far, near)
		far.(halfCloser).CloseWrite()
		close(inputEnded)
	}()
	io.Copy(near, far)
	near.CloseWrite()
	// As podman machine's proxy does, this keeps the pipe open until both directions have ended.
	<-inputEnded
}
