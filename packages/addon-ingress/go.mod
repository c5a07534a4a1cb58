module kindred/ingress

go 1.21
