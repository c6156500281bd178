module github.com/relit-project/relit

go 1.26
