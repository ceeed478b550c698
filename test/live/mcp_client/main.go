// Starts the server that its arguments name, uses it through the official SDK, and prints what it saw.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	ctx := context.Background()
	var progress atomic.Int64
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { progress.Add(1) },
	})
	session := must(client.Connect(ctx, &mcp.CommandTransport{Command: exec.Command(os.Args[1], os.Args[2:]...)}, nil))
	defer session.Close()

	var tools []string
	for _, tool := range must(session.ListTools(ctx, nil)).Tools {
		tools = append(tools, tool.Name)
	}
	seen := map[string]any{"version": session.InitializeResult().ProtocolVersion, "tools": tools}
	for _, name := range []string{"check_types", "dry_run"} {
		params := &mcp.CallToolParams{Name: name}
		params.SetProgressToken(name)
		seen[name] = must(session.CallTool(ctx, params)).StructuredContent
	}
	seen["progress"] = progress.Load()
	must(0, json.NewEncoder(os.Stdout).Encode(seen))
}
